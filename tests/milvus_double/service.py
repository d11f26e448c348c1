"""Milvus's RPCs. Each returns the fields of its response, or raises a Refusal."""

import time

from pymilvus import DataType
from pymilvus.grpc_gen import common_pb2, schema_pb2

from .collection import Collection, check_name, serial
from .errors import NO_COLLECTION, NO_INDEX, modelled, require
from .filters import Parser, compile_filter
from .search import Searcher, window
from .wire import as_dict, as_pairs, write_column

VERSIONS = {"2.6": "2.6.14", "3.0.0": "3.0.0", "3.0.3": "3.0.3"}
COUNT = schema_pb2.FieldSchema(name="count(*)", data_type=DataType.INT64)


def now():
    """A hybrid timestamp: milliseconds above an 18-bit counter."""
    return int(time.time() * 1000) << 18


class Service:
    def __init__(self, server):
        self.server, self.version = server, VERSIONS[server.profile]
        self.collections, self.resources, self.snapshots = {}, {}, {}

    def find(self, request):
        name = request.collection_name
        check_name(name, "collection")
        reason = f"can't find collection[database=default][collection={name}]"
        require(name in self.collections, reason, NO_COLLECTION)
        partitions = getattr(request, "partition_names", getattr(request, "partition_name", ""))
        modelled(not partitions, "partitions")
        return self.collections[name]

    def select(self, collection, request, rows=None):
        matches = compile_filter(
            request.expr, request.expr_template_values, collection.fields, self.server.profile
        )
        rows = collection.rows if rows is None else rows
        return [row for _, row in sorted(rows.items()) if matches(row)]

    def searcher(self, request):
        files = {name: data for name, (_, _, data) in self.resources.items()}
        models, is_interim = files | self.server.providers, self.server.has_interim_index
        return Searcher(self.find(request), self.server.profile, models, is_interim)

    def Connect(self, request):
        info = {"build_tags": self.version, "deploy_mode": "STANDALONE"}
        return {"server_info": info, "identifier": next(serial)}

    def GetVersion(self, request):
        return {"version": self.version}

    def AllocTimestamp(self, request):
        return {"timestamp": now()}

    def CreateCollection(self, request):
        first = self.collections.setdefault(request.collection_name, Collection(request)).request
        same = (first.schema, first.properties) == (request.schema, request.properties)
        require(same, "create duplicate collection with different parameters")

    def DropCollection(self, request):
        self.collections.pop(request.collection_name, None)

    def HasCollection(self, request):
        return {"value": request.collection_name in self.collections}

    def ShowCollections(self, request):
        return {"collection_names": list(self.collections)}

    def DescribeCollection(self, request):
        collection = self.find(request)
        return {
            "collection_name": collection.name,
            "collectionID": collection.id,
            "schema": collection.schema,
            "properties": as_pairs(collection.properties if self.server.keeps_properties else {}),
            "consistency_level": collection.request.consistency_level,
            "shards_num": collection.request.shards_num or 1,
            "num_partitions": 1,
        }

    def AlterCollection(self, request):
        properties = self.find(request).properties
        properties.update(as_dict(request.properties))
        for key in request.delete_keys:
            properties.pop(key, None)

    def GetCollectionStatistics(self, request):
        return {"stats": as_pairs({"row_count": str(len(self.find(request).rows))})}

    def CreateIndex(self, request):
        field, params = request.field_name, as_dict(request.extra_params)
        self.find(request).create_index(request.index_name or field, field, params)

    def DescribeIndex(self, request):
        done = {"state": common_pb2.IndexState.Finished}
        found = [
            {"index_name": name, "field_name": field, "params": as_pairs(params), **done}
            for name, (field, params) in self.find(request).indexes.items()
            if request.index_name in ("", name)
        ]
        require(found, f"index not found[collection={request.collection_name}]", NO_INDEX)
        return {"index_descriptions": found}

    def LoadCollection(self, request):
        collection = self.find(request)
        for field in collection.vectors:
            collection.index_on(field)
        collection.loaded, collection.replicas = True, request.replica_number or 1

    def GetLoadState(self, request):
        if self.find(request).loaded and self.server.polls_while_loading:
            self.server.polls_while_loading -= 1
            return {"state": "LoadStateLoading"}
        return {"state": "LoadStateLoaded" if self.find(request).loaded else "LoadStateNotLoad"}

    def GetLoadingProgress(self, request):
        self.find(request).require_loaded()
        return {"progress": 100, "refresh_progress": 100}

    def Flush(self, request):
        names = request.collection_names
        return {"coll_segIDs": {n: {} for n in names}, "coll_flush_ts": dict.fromkeys(names, now())}

    def GetFlushState(self, request):
        return {"flushed": True}

    def Insert(self, request):
        collection = self.find(request)
        keys = collection.write(request, upsert=False)
        return {"IDs": collection.ids(keys), "insert_cnt": len(keys), "timestamp": now()}

    def Upsert(self, request):
        collection = self.find(request)
        keys = collection.write(request, upsert=True)
        return {"IDs": collection.ids(keys), "upsert_cnt": len(keys), "timestamp": now()}

    def Delete(self, request):
        collection = self.find(request)
        rows = self.select(collection, request)
        parser = Parser(
            request.expr, request.expr_template_values, collection.fields, self.server.profile
        )
        # A list of keys goes to the log unread, so absent keys count. Other filters query first.
        keys = parser.only_keys(collection.key)
        if keys is None:
            collection.require_loaded()
        for row in rows:
            del collection.rows[row[collection.key]]
        return {"delete_cnt": len(keys or rows), "timestamp": now()}

    def Query(self, request):
        collection, params = self.find(request), as_dict(request.query_params)
        collection.require_loaded()
        modelled(not params.keys() & {"order_by_fields", "group_by_fields"}, "query ordering")
        session_ts = now()
        if "iterator" in params:  # Its later pages are read as of its first.
            session_ts = request.guarantee_timestamp or next(serial)
            if not request.guarantee_timestamp:
                self.snapshots = dict([*self.snapshots.items()][-20:])
                self.snapshots[session_ts] = dict(collection.rows)
        rows = self.select(collection, request, self.snapshots.get(session_ts))
        if "limit" in params and "iterator" not in params:
            rows.reverse()  # Only an iterator's order is promised.
        if request.output_fields == [COUNT.name]:
            require("limit" not in params, "count entities with pagination is not allowed")
            return {"fields_data": [write_column(COUNT, [len(rows)])]}
        require(request.expr or "limit" in params, "empty expression should be used with limit")
        if "limit" in params:
            rows = rows[window(params["limit"], params.get("offset", 0))]
        result = collection.output(rows, [*request.output_fields, collection.key])
        size = sum(column.ByteSize() for column in result["fields_data"])
        require(size <= 100 << 20, "query results exceed the limit size")
        return result | {"session_ts": session_ts}

    def Search(self, request):
        return self.searcher(request).search(request)

    def HybridSearch(self, request):
        return self.searcher(request).hybrid(request)

    def AddFileResource(self, request):
        name, path, bucket = request.name, request.path, self.server.bucket
        require(path in bucket, "file resource path not exist")
        # Nodes download a file once, so a later change in the bucket goes unseen.
        _, first, _ = self.resources.setdefault(name, (next(serial), path, bytes(bucket[path])))
        require(first == path, f"file resource {name} already exists")

    def RemoveFileResource(self, request):
        self.resources.pop(request.name, None)

    def ListFileResources(self, request):
        items = self.resources.items()
        return {"resources": [{"id": i, "name": n, "path": path} for n, (i, path, _) in items]}
