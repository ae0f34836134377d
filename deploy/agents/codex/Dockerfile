# Codex, for `preset: Codex`.
FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
ARG VERSION=0.177.3
RUN npm install --global --no-audit --no-fund "@openai/codex@$VERSION" && npm cache clean --force
USER 1000
