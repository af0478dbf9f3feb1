# From the project's root: docker build -f deploy/Dockerfile -t markov-bot .
FROM python:3.15-slim AS build
WORKDIR /source
# Named one by one, so that no .env can end up in an image.
COPY pyproject.toml README.md ./
COPY bot bot
COPY corpora corpora
COPY markov markov
RUN python -m venv /opt/markov && /opt/markov/bin/pip install --no-cache-dir .

FROM python:3.15-slim
RUN useradd --system --uid 10001 markov && install -d -o markov -m 700 /data /backups
COPY --from=build /opt/markov /opt/markov
ENV PATH=/opt/markov/bin:$PATH MARKOV_DATA_DIR=/data
USER markov
# The root file system is read-only under Compose, so a relative path must land on a volume.
WORKDIR /backups
VOLUME /data /backups
ENTRYPOINT ["python", "-m", "bot"]
