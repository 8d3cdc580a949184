# A whole cluster on one machine: docker compose --file cluster/compose.yaml up --build --detach
# The tokens come from the .env in the repository's top folder. No port is published. See docs/cluster.md.
name: wicketbot

x-settings: &settings
  WICKETBOT_HOME: /data
  WICKETBOT_KAFKA_SERVERS: kafka:9092
  WICKETBOT_FLINK_ADDRESS: jobmanager:8081

x-part: &part
  build:
    context: ..
    dockerfile: cluster/Dockerfile
  environment: *settings
  init: true
  restart: unless-stopped
  depends_on: [kafka]

x-bot: &bot
  <<: *part
  env_file: ../.env
  stop_grace_period: 15s
  healthcheck:
    test: [CMD, wicketbot, health]
    interval: 30s
    start_period: 60s

services:
  kafka:
    image: apache/kafka:4.2.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]

  crawler-1:
    <<: *bot
    command: wicketbot cluster crawl
    volumes: [crawler-1:/data]

  crawler-2:
    <<: *bot
    command: wicketbot cluster crawl
    volumes: [crawler-2:/data]

  jobmanager:
    <<: *part
    command: >-
      jobmanager.sh start-foreground
      -D jobmanager.rpc.address=jobmanager -D jobmanager.bind-host=0.0.0.0
      -D rest.address=jobmanager -D rest.bind-address=0.0.0.0
      -D execution.checkpointing.dir=file:///checkpoints
    volumes: [checkpoints:/checkpoints]

  taskmanager:
    <<: *part
    command: >-
      taskmanager.sh start-foreground
      -D jobmanager.rpc.address=jobmanager -D taskmanager.host=taskmanager -D taskmanager.bind-host=0.0.0.0
      -D taskmanager.numberOfTaskSlots=2 -D execution.checkpointing.dir=file:///checkpoints
    volumes: [checkpoints:/checkpoints]

  # Submitting does nothing while the job runs, and brings it back if the job manager was restarted.
  process:
    <<: *part
    env_file: ../.env
    command: [sh, -c, "while true; do wicketbot cluster process >/dev/null; sleep 30; done"]
    volumes: [crawler-1:/data] # for the weights of a `wicketbot train` there

  node:
    <<: *bot
    command: wicketbot cluster deliver
    volumes: [node:/data]

volumes:
  kafka:
  checkpoints:
  crawler-1:
  crawler-2:
  node:
