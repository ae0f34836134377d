# The benchmarks' image: the peer, the servers and the callers. Build with this folder as the context.
FROM node:22-bookworm-slim
WORKDIR /opt/bench
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY *.mjs ./
ENV PATH=/opt/bench/node_modules/.bin:$PATH
USER 1000
