# One image for the crawlers, Flink and the delivery nodes. Build it from the repository's top folder.
FROM maven:3.9-eclipse-temurin-17 AS connector
WORKDIR /build
COPY cluster/pom.xml .
RUN mvn --quiet --batch-mode --activate-profiles connector dependency:copy-dependencies -DoutputDirectory=/build/jars

# The full image has a compiler, for those of PyFlink's dependencies that come only as source.
FROM python:3.11-bookworm

ENV PATH=/app/venv/bin:/app/venv/lib/python3.11/site-packages/pyflink/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    WICKETBOT_HOME=/data \
    WICKETBOT_FLINK_CONNECTOR=/app/connector.jar \
    FLINK_LOG_DIR=/tmp \
    MPLCONFIGDIR=/data/matplotlib

RUN apt-get update \
    && apt-get install --yes --no-install-recommends openjdk-17-jre-headless \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /app
COPY --from=connector /build/jars/flink-sql-connector-kafka-*.jar connector.jar
COPY . source
RUN python -m venv venv \
    && venv/bin/pip install --no-cache-dir --constraint source/cluster/constraints.txt "./source[flink,x]" \
    && useradd --uid 10001 wicketbot \
    && install -d -o 10001 -g 10001 /data /checkpoints

USER 10001:10001
WORKDIR /data
CMD ["wicketbot", "cluster", "--help"]
