# Gemini CLI, for `preset: GeminiCli`.
FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
ARG VERSION=0.72.0
RUN npm install --global --no-audit --no-fund "@google/gemini-cli@$VERSION" && npm cache clean --force
USER 1000
