FROM python:3.13-slim

ENV PATH=/app/venv/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    WICKETBOT_HOME=/data \
    MPLCONFIGDIR=/data/matplotlib

# For the headline encoder too: docker build --build-arg EXTRAS=x,encoder
ARG EXTRAS=x

WORKDIR /app
COPY . source
RUN python -m venv venv \
    && venv/bin/pip install --no-cache-dir --constraint source/constraints.txt "./source[$EXTRAS]" \
    && install -d -o 10001 -g 10001 /data

USER 10001:10001
WORKDIR /data
VOLUME /data

HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["wicketbot", "health"]
ENTRYPOINT ["wicketbot"]
CMD ["run"]
