# The examples' image: the filesystem server and the scripted agent. Build with this folder as the context.
FROM node:22-bookworm-slim
WORKDIR /opt/tools
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY scripted-agent.mjs ./
COPY bin bin
ENV PATH=/opt/tools/bin:/opt/tools/node_modules/.bin:$PATH
USER 1000
