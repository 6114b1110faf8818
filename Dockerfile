# A worker for a Prefect server elsewhere. compose.yaml runs it beside a server and PostgreSQL.
FROM python:3.12-slim

# The embedded model's engine needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

COPY . /src
RUN pip install --no-cache-dir --constraint /src/requirements.lock '/src[docker,kubernetes]' \
    && rm -rf /src \
    && useradd --create-home tieout \
    && install --directory --owner tieout /data

USER tieout
WORKDIR /data
# All that has to outlive a container is under /data: the output, the cache and the embedded model's weights.
ENV TIEOUT_HOME=/data TIEOUT_OUT=/data/artifacts HF_HOME=/data/huggingface \
    DO_NOT_TRACK=1 PREFECT_SERVER_ANALYTICS_ENABLED=false
VOLUME /data

CMD ["prefect", "worker", "start", "--pool", "tieout", "--limit", "4"]
