# A Milvus server for the behaviour suite; see docs/deployment.md.
services:
  milvus:
    image: milvusdb/milvus:${MILVUS_VERSION:-v3.0.3}
    command: [milvus, run, standalone]
    environment:
      DEPLOY_MODE: STANDALONE
      ETCD_USE_EMBED: "true"
      ETCD_DATA_DIR: /var/lib/milvus/etcd
      ETCD_CONFIG_PATH: /milvus/configs/etcd.yaml
      COMMON_STORAGETYPE: local
    configs:
      - source: etcd
        target: /milvus/configs/etcd.yaml
    security_opt:
      - seccomp:unconfined
    ports:
      - 127.0.0.1:19530:19530
    healthcheck:
      test: [CMD, curl, -f, "http://localhost:9091/healthz"]
      interval: 5s
      start_period: 90s
      retries: 30

configs:
  etcd:
    content: |
      listen-client-urls: http://127.0.0.1:2379
      advertise-client-urls: http://127.0.0.1:2379
