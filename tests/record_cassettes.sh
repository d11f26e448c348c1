#!/usr/bin/env bash
# Records the cassettes again, from real servers on loopback. Needs micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=${NTK_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/ntk-tools}

[ -x "$tools/opa/bin/opa" ] || micromamba create -q -y -p "$tools/opa" -c conda-forge opa
if [ ! -x "$tools/infinity/bin/infinity_emb" ]; then
  python3 -m venv "$tools/infinity"
  "$tools/infinity/bin/pip" install -q torch==2.13.0 "infinity-emb[server,torch]==0.0.78"
fi

trap 'kill $(jobs -p)' EXIT
"$tools/opa/bin/opa" run --server --addr 127.0.0.1:8181 --skip-version-check --log-level error \
  tests/access/policy.rego &
DO_NOT_TRACK=1 INFINITY_HOME="$tools/infinity/home" "$tools/infinity/bin/infinity_emb" v2 \
  --host 127.0.0.1 --port 7997 --api-key not-a-real-key --log-level error \
  --model-id cross-encoder/ms-marco-MiniLM-L6-v2 --engine torch --device cpu \
  --no-bettertransformer --no-model-warmup &
for port in 8181 7997; do
  curl -fsS -o /dev/null --retry 120 --retry-delay 1 --retry-connrefused \
    "http://127.0.0.1:$port/health" 2>/dev/null
done

rm -rf tests/*/cassettes
.venv/bin/pytest -q -m vcr --vcr-record=once
