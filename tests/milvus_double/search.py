"""Exact search over one collection, as if it were a single segment on a single node."""

import json
import math

import numpy as np
from pymilvus import DataType, FunctionChain
from pymilvus import FunctionChainStage as Stage

from .chain_rules import check_chains, check_merge
from .errors import SEGCORE, modelled, require
from .filters import compile_filter
from .reference import f32, merge, params_of, round_decimal, run_chain, sort
from .wire import as_dict, read_queries

MOST = 16384
K1, B = 1.2, 0.75


def window(limit, offset):
    limit, offset = int(limit), int(offset)
    valid = limit > 0 and offset >= 0 and limit + offset <= MOST
    reason = f"limit (topk) [{limit}] or offset [{offset}] is invalid"
    require(valid, f"{reason}, their sum should be in range [1, {MOST}]")
    return slice(offset, offset + limit)


def bm25(terms, documents, corpus):
    """Statistics come from the whole collection, whatever the filter lets through."""
    holders = {term: sum(term in document for document in corpus) for term in terms}
    idf = {term: math.log(1 + (len(corpus) - n + 0.5) / (n + 0.5)) for term, n in holders.items()}
    total = sum(document.total() for document in corpus) or 1
    for document in documents:
        damping = K1 * (1 - B + B * document.total() * len(corpus) / total)
        found = [(idf[term], document[term]) for term in terms if term in document]
        yield sum(w * tf * (K1 + 1) / (tf + damping) for w, tf in found) if found else None


def dense(query, vectors, metric):
    matrix, query = np.array(vectors, float).reshape(-1, len(query)), query.astype(float)
    if metric == "L2":
        return ((matrix - query) ** 2).sum(axis=1)
    products = (matrix * query).sum(axis=1)  # Unlike BLAS, this scores equal rows equally.
    norms = np.linalg.norm(matrix, axis=1) * np.linalg.norm(query)
    return products if metric == "IP" else products / np.where(norms, norms, 1)


class Searcher:
    def __init__(self, collection, profile, models, has_interim_index=False):
        self.has_interim_index = has_interim_index
        collection.require_loaded()
        self.collection, self.profile, self.models = collection, profile, models

    def search(self, request):
        chains = [] if self.profile == "2.6" else request.function_chains
        stages = {Stage.L0_RERANK, Stage.L2_RERANK}
        if self.profile != "3.0.0":
            stages.add(Stage.L1_RERANK)
        results, _ = self.hits(request, chains, stages)
        return self.response(request, results, {} if chains else as_dict(request.search_params))

    def hybrid(self, request):
        params, legs = as_dict(request.rank_params), request.requests
        page = window(params["limit"], params.get("offset", 0))
        require(1 <= len(legs) <= 1024, "a hybrid search takes 1 to 1024 sub-searches")
        require(len({leg.nq for leg in legs}) == 1, "nq should be the same in every sub-search")
        chains = [] if self.profile == "2.6" else request.function_chains
        self.check_options(request, params, chains)
        if chains:
            require(self.profile != "3.0.0", "function_chains is not supported for hybrid search")
            require("strategy" not in params, "function_chains and ranker cannot be used together")
            stages = {Stage.L2_RERANK}
            check_chains(chains, stages, self.collection, self.models, legs[0].nq, len(legs))
            (chain,) = chains
        else:
            ranker = params.get("strategy", "rrf"), json.loads(params.get("params", "{}"))
            chain = FunctionChain(Stage.L2_RERANK).merge(ranker[0], **ranker[1]).to_proto()
            check_merge(params_of(chain.ops[0]), len(legs))
        if any(op.op == "limit" for op in chain.ops):
            page = slice(None)
        stages, nested = {Stage.L0_RERANK, Stage.L1_RERANK}, self.profile == "3.0.3"
        found = [self.hits(leg, leg.function_chains if nested else [], stages) for leg in legs]
        is_empty = any(not hits for lists, _ in found for hits in lists)
        require(not (is_empty and self.profile == "3.0.0"), "unsupported ID type")
        metrics, results = [metric for _, metric in found], []
        for i in range(legs[0].nq):
            rows = merge(chain.ops[0], [lists[i] for lists, _ in found], metrics)
            results.append(self.rerank(chain, rows, i)[page])
        return self.response(request, results, {} if chains else params)

    def check_options(self, request, params, chains):
        scored, iterating = request.HasField("function_score"), params.get("iterator", "")
        if chains:
            together = "cannot be used together"
            require(not scored, f"function_score and function_chains {together}")
            require("order_by_fields" not in params, f"order_by and function rerank {together}")
            require(not iterating, "function rerank is not supported with search iterator")
        modelled(not scored, "function_score")
        for option in ("iterator", "order_by_fields", "group_by_field", "group_by_fields"):
            modelled(option not in params, f"{option} in a search")

    def hits(self, request, chains, stages):
        """Return the rows for each query, and the metric."""
        collection, params = self.collection, as_dict(request.search_params)
        self.check_options(request, params, chains)
        modelled(request.placeholder_group, "search by id")
        kind, queries = read_queries(request)
        require(1 <= len(queries) <= MOST, f"nq [{len(queries)}] should be in range [1, {MOST}]")
        page = window(params["topk"], params.get("offset", 0))
        check_chains(chains, stages, collection, self.models, len(queries))
        field, metric = self.target(params, kind, page.stop)
        matches = compile_filter(
            request.dsl, request.expr_template_values, collection.fields, self.profile
        )
        rows = [row for row in collection.rows.values() if matches(row)]
        chains = {chain.stage: chain for chain in chains}
        early = [chains[stage] for stage in (Stage.L0_RERANK, Stage.L1_RERANK) if stage in chains]
        written = any("$score" in op.outputs for chain in early for op in chain.ops)
        sign = -1 if metric == "L2" else 1  # On a query node, higher is always better.
        results = []
        for i, query in enumerate(queries):
            scores = self.scores(query, [row[field] for row in rows], field, metric)
            hits = [
                {**row, "$id": row[collection.key], "$score": f32(sign * score)}
                for row, score in zip(rows, scores, strict=True)
                if score is not None
            ]
            hits = sort(hits, "$score", desc=True)[: page.stop]
            for chain in early:
                hits = self.rerank(chain, hits, i)
            hits = [{**h, "$score": h["$score"] * (1 if written else sign)} for h in hits[page]]
            if Stage.L2_RERANK in chains:
                hits = self.rerank(chains[Stage.L2_RERANK], hits, i)
            results.append(hits)
        return results, metric

    def target(self, params, kind, k):
        collection = self.collection
        fields = [params["anns_field"]] if params.get("anns_field") else collection.vectors
        require(len(fields) == 1, "multiple anns_fields exist, please specify a anns_field")
        (field,) = fields
        require(field in collection.vectors, f"vector field {field} not exist")
        takes = DataType.VARCHAR if field in collection.bm25 else collection.fields[field].data_type
        require(kind == takes, f"vector type must be the same as that of field {field}")
        index, tuning = collection.index_on(field), json.loads(params.get("params", "{}"))
        metric, asked = index["metric_type"], params.get("metric_type") or index["metric_type"]
        require(asked == metric, f"metric type not match: [expected={metric}][actual={asked}]")
        modelled("radius" not in tuning, "range search")
        ef = int(tuning.get("ef", k)) if index["index_type"] == "HNSW" else k
        require(ef >= k, f"ef({ef}) should be larger than k({k})", SEGCORE)
        return field, metric

    def scores(self, query, vectors, field, metric):
        """Score each vector; None stands for a sparse one that shares nothing with the query."""
        collection = self.collection
        if metric == "BM25":
            require(query.strip(), "the text of a BM25 query is empty")
            terms = collection.analyzers[collection.bm25[field]](query)
            return bm25(terms, vectors, [row[field] for row in collection.rows.values()])
        if isinstance(query, dict):
            return [sum(w * v.get(i, 0) for i, w in query.items()) or None for v in vectors]
        collection.check_value(field, DataType.FLOAT_VECTOR, query)
        scores = dense(query, vectors, metric)
        if self.has_interim_index:  # The signs of the first three numbers stand for a cluster.
            is_near = [(np.sign(v[:3]) == np.sign(query[:3])).all() for v in vectors]
            return [score if near else None for score, near in zip(scores, is_near, strict=True)]
        return scores

    def rerank(self, chain, hits, query):
        hits = run_chain(chain, hits, self.models, query)
        for i, hit in enumerate(hits):
            require(hit["$score"] is not None, f"$score contains null in chunk {query} at row {i}")
            require(math.isfinite(hit["$score"]), "$score contains non-finite value")
        # Only the id and the score outlive a stage.
        stored = self.collection.rows
        return [{**stored[hit["$id"]], "$id": hit["$id"], "$score": hit["$score"]} for hit in hits]

    def response(self, request, results, params):
        hits = [hit for rows in results for hit in rows]
        scores, sizes = [hit["$score"] for hit in hits], [len(rows) for rows in results]
        if (decimal := int(params.get("round_decimal", -1))) >= 0:
            scores = [round_decimal([score], {"decimal": decimal}) for score in scores]
        data = self.collection.output(hits, request.output_fields)
        data |= {"num_queries": len(sizes), "top_k": max(sizes), "topks": sizes, "scores": scores}
        return {"results": data | {"ids": self.collection.ids([hit["$id"] for hit in hits])}}
