# The examples' image: the filesystem, git and memory servers, and the scripted agent. Build with this folder as the context.
FROM node:22-bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
WORKDIR /opt/tools
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY scripted-agent.mjs ./
COPY bin bin
ENV PATH=/opt/tools/bin:/opt/tools/node_modules/.bin:$PATH
USER 1000
