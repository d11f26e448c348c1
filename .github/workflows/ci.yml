name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  lite:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: .ci/run
      - run: make crosscheck check-package

  server:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: docker compose up --wait
      - run: make test ARGS="-k real"
        env:
          NTK_TEST_MILVUS_URI: http://127.0.0.1:19530
      - if: failure()
        run: docker compose logs --tail 200
