# A public site on one machine. Copy deploy/example.env to .env first: see docs/deploying.md.
name: forkyard

x-forkyard: &forkyard
  image: forkyard
  pull_policy: never
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    FORKYARD_GRAPH_URL: redis://:${GRAPH_PASSWORD:?}@graph:6379/0
    FORKYARD_REDIS_URL: redis://:${REDIS_PASSWORD:?}@redis:6379/0
    FORKYARD_MONGO_URL: mongodb://forkyard:${MONGO_PASSWORD:?}@mongo:27017/forkyard?authSource=admin
    FORKYARD_SECRET_KEY: ${FORKYARD_SECRET_KEY:?}
    FORKYARD_PUBLIC_URL: https://${SITE_HOST:?}
    FORKYARD_ALLOWED_HOSTS: ${SITE_HOST:?},localhost
    FORKYARD_TRUSTED_PROXIES: "1"
    FORKYARD_SITE_URL: http://web:8000
  volumes: [data:/data]
  depends_on:
    prepare: { condition: service_completed_successfully }

# It kills its engine if that hangs. keep-running.sh then starts the engine again.
x-watchdog: &watchdog
  image: forkyard
  pull_policy: never
  command: [watchdog]
  user: root
  restart: unless-stopped

services:
  prepare:
    <<: *forkyard
    # Only here, since builds of one tag that run side by side can fail.
    build: .
    command: [prepare]
    restart: "no"
    depends_on:
      graph: { condition: service_healthy }
      redis: { condition: service_healthy }
      # Sandboxes work without it, so the site comes up even if it doesn't.
      mongo: { condition: service_healthy, required: false }
  web:
    <<: *forkyard
    command: [web, --host, 0.0.0.0, --port, "8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:8000/readyz')"]
      interval: 10s
      start_period: 60s
  runs: { <<: *forkyard, command: [worker, runs] }
  what-ifs: { <<: *forkyard, command: [worker, what-ifs] }
  upkeep: { <<: *forkyard, command: [worker, upkeep] }
  load-tests: { <<: *forkyard, command: [worker, load-tests] }

  watchdog:
    <<: *watchdog
    command: [watchdog, --data, /watched]
    env_file: .env
    pid: service:graph
    network_mode: service:graph
    volumes: [graph:/watched]
    depends_on:
      graph: { condition: service_started, restart: true }
  redis-watchdog:
    <<: *watchdog
    pid: service:redis
    network_mode: service:redis
    depends_on:
      redis: { condition: service_started, restart: true }
  mongo-watchdog:
    <<: *watchdog
    command: [watchdog, --data, /watched]
    pid: service:mongo
    network_mode: service:mongo
    volumes: ["mongo:/watched:ro"]
    depends_on:
      mongo: { condition: service_started, restart: true }

  graph:
    image: falkordb/falkordb-server:v4.22.1
    restart: unless-stopped
    init: true
    entrypoint: [sh, /keep-running.sh, /var/lib/falkordb/bin/run.sh]
    environment:
      REDISCLI_AUTH: ${GRAPH_PASSWORD:?}
      # platform/forkyard/engines/falkordb.py has the reason for each.
      REDIS_ARGS: >-
        --requirepass ${GRAPH_PASSWORD:?} --appendonly yes --appendfsync always
        --aof-load-truncated no --auto-aof-rewrite-min-size 128mb
        --hz 100 --repl-diskless-sync-delay 0
        --maxmemory ${GRAPH_MEMORY:-4gb} --maxmemory-policy noeviction
      FALKORDB_ARGS: >-
        NODE_CREATION_BUFFER 128 CMD_INFO no RESULTSET_SIZE -1 TIMEOUT_DEFAULT 20000
        TIMEOUT_MAX 600000 CACHE_SIZE 128 THREAD_COUNT 4 OMP_THREAD_COUNT 1
    volumes:
      - graph:/var/lib/falkordb/data
      - &keep-running ./deploy/keep-running.sh:/keep-running.sh:ro
    healthcheck: &answers-ping
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 10m
  redis:
    image: redis:8
    restart: unless-stopped
    init: true
    entrypoint: [sh, /keep-running.sh, docker-entrypoint.sh]
    volumes: [*keep-running]
    command: [redis-server, --requirepass, "${REDIS_PASSWORD:?}", --save, ""]
    environment: { REDISCLI_AUTH: "${REDIS_PASSWORD:?}" }
    healthcheck: *answers-ping
  mongo:
    image: mongo:8.0
    restart: unless-stopped
    init: true
    entrypoint: [sh, /keep-running.sh, docker-entrypoint.sh]
    command: [mongod]
    environment:
      # With the image's own rseq=0, MongoDB 8.0 refuses to start on Linux 6.19 and later.
      GLIBC_TUNABLES: glibc.pthread.rseq=1
      MONGO_INITDB_ROOT_USERNAME: forkyard
      MONGO_INITDB_ROOT_PASSWORD: ${MONGO_PASSWORD:?}
    volumes: [mongo:/data/db, *keep-running]
    healthcheck:
      # By its name, since it listens on loopback alone while it makes its first user.
      test: [CMD, mongosh, --quiet, --host, mongo, --eval, "db.runCommand('ping')"]
      interval: 10s
      start_period: 60s

  proxy:
    image: nginx:stable
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ${TLS_FOLDER:?}:/etc/tls:ro
    depends_on:
      web: { condition: service_healthy, restart: true }

volumes: { data: {}, graph: {}, mongo: {} }
