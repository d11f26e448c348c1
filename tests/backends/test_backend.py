"""The backend without a framework."""

import pytest

from ntk_core import (
    Chunk,
    MetadataACLAuthorizer,
    PermissionedRetriever,
    RankFusion,
    TenantAuthorizer,
)
from ntk_core.backends.milvus import MilvusBackend, create_collection
from tests.support import BOB, DIM, PUBLIC, embed, ids, refused

CHUNKS = [
    Chunk("a", "pay scale", {"allowed_groups": "grp-eng"}),
    Chunk("b", "pay rota", PUBLIC),
    Chunk("hidden", "pay scale", {"allowed_groups": ["grp-hr"]}),
    Chunk("unlabelled", "pay scale"),
    Chunk("malformed", "pay scale", {**PUBLIC, "denied_users": [7]}),
]


@pytest.fixture
def backends(client, name):
    create_collection(client, name, dim=DIM, text_search=True)
    vector = MilvusBackend(client, name, embed=embed)
    vector.add(CHUNKS)
    return vector, MilvusBackend(client, name, mode="keyword")


def test_each_backend_and_their_fusion(backends, call):
    for source in (*backends, RankFusion(*backends), RankFusion(*backends, method="score")):
        found = call(
            PermissionedRetriever(source, MetadataACLAuthorizer()),
            "retrieve",
            "pay scale",
            BOB,
            k=5,
        )
        assert [(hit.id, hit.metadata) for hit in found] == [(c.id, c.metadata) for c in CHUNKS[:2]]
    call(backends[0], "delete", "a")
    assert ids(PermissionedRetriever(backends[1]).retrieve("pay", BOB)) == ["b"]


def test_fusion_weights_and_methods(backends):
    def scores(**options):
        return [
            hit.score
            for hit in PermissionedRetriever(RankFusion(*backends, **options)).retrieve(
                "pay scale", BOB
            )
        ]

    assert scores() == pytest.approx([2 / 61, 2 / 62])
    assert scores(weights=[3, 1]) == pytest.approx([4 / 61, 4 / 62])
    assert scores(method="score") == pytest.approx([2, 0])
    with refused("OPTION_INVALID"):
        scores(weights=[1])


def test_a_subject_is_needed_here_too(backends):
    with refused("MISSING_SUBJECT"):
        PermissionedRetriever(backends[0]).retrieve("pay")


def test_a_stores_collection_cannot_be_read_with_another_authorizer(open_store, client, name):
    open_store(authorizer=TenantAuthorizer()).add_texts(["pay"], [{"tenant": "acme", **PUBLIC}])
    with refused("CONFIG_MISMATCH"):
        PermissionedRetriever(MilvusBackend(client, name, embed)).retrieve("pay", BOB)


def test_names_metric_and_limits_can_be_chosen(client, name):
    names = {
        "id_field": "pk",
        "vector_field": "v",
        "content_field": "t",
        "metadata_field": "m",
        "terms_field": "acl",
    }
    create_collection(
        client, name, 2, metric="IP", max_terms=3, max_term_length=16, max_id_length=4, **names
    )
    backend = MilvusBackend(client, name, lambda text: [1, 0])
    backend.add([Chunk("a", "x", {"allowed_groups": "grp-eng"})], embeddings=[[3, 4]])
    assert [(hit.id, hit.score) for hit in PermissionedRetriever(backend).retrieve("x", BOB)] == [
        ("a", 3)
    ]
    for chunk in (Chunk("a", "x", {"tags": [1, 2, 3, 4]}), Chunk("ééé", "x")):
        with refused("LIMIT_EXCEEDED"):
            backend.add([chunk])
    with refused("CONFIG_MISMATCH", "text_search=True"):
        PermissionedRetriever(MilvusBackend(client, name, mode="keyword")).retrieve("x", BOB)
    with refused("CONFIG_MISMATCH", "already exists"):
        create_collection(client, name, 2)


def test_a_missing_collection_is_named(client, name):
    with refused("NOT_FOUND", name):
        MilvusBackend(client, name, embed).add(CHUNKS)
