"""The tests that need something that Milvus 2.3.5 lacks, and that the bridge cannot translate."""

import re

LACKS = {
    "sparse vectors, which keyword search needs": [
        r".*[\[-](keyword|hybrid|sparse|text_search)[\]-]",
        "tests/query/test_keywords.py",
        ".*::test_each_backend_and_their_fusion",
        ".*::test_fusion_",
        ".*::test_english_is_stemmed",
        ".*::test_hybrid_is_rrf",
        ".*::test_explain_shows_the_plan",
        ".*::test_a_weighted_sum_counts",
        "tests/query/test_command.py::test_options",
        ".*::test_a_collection_of_needtoknow_or_wardowl_opens",
        ".*::test_omitted_settings_are_read_back",
        ".*::test_stores_of_both_frameworks_see_each_others_writes",
    ],
    "upsert that heeds a partition key": [".*::test_partitions_by_tenant"],
    "inverted index": [".*::test_the_layout"],
    "name for the key column in its answers": [".*::test_names_metric_and_limits_can_be_chosen"],
}


def lacking_for(test):
    matches = (what for what, names in LACKS.items() if re.match("|".join(names), test))
    return next(matches, None)
