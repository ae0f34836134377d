# Real servers that the cluster tests run as pods.
FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends apache2-utils docker-registry prometheus \
    && rm -rf /var/lib/apt/lists/*
USER 1000:1000
