"""The bot in three parts that Kafka joins: crawlers, a Flink job and delivery nodes."""
