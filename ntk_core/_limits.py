"""The sizes past which ntk refuses at once. Those on stored data are a Milvus server's own."""

from ntk_core._errors import LimitError

HITS = 16_384  # k + offset, and candidates
NEIGHBORS = 100  # on each side of a hit
GROUPS = 20_000
AUDIENCE = 1_000
QUERY_CHARACTERS = 65_535
FILTER_CLAUSES = 1_024
FILTER_VALUES = 50_000
KEY_CHARACTERS = 1_024  # in a filter
NESTING = 32  # of a filter, and of metadata
CHAIN_STEPS = 128
STEP_COLUMNS = 512
FIELDS = 48
DIMENSIONS = 32_768
FOLDERS = 1_000_000
FOLDER_DEPTH = 256
FOLDER_NAMES = 100_000  # in each list of a folder

ID_BYTES = 512
TEXT_BYTES = 65_535
METADATA_BYTES = 65_536
TERMS = 4_096
TERM_BYTES = 1_024


def at_most(limit: int, size: int, what: str, fix: str = "") -> None:
    if size > limit:
        raise LimitError(f"{what}: {size:,} is over the limit of {limit:,}. {fix}".rstrip())
