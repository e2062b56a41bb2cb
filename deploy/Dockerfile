# From the checkout's root:
#   docker build -f deploy/Dockerfile -t memoryportal .
FROM python:3.11-slim AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /source
RUN python -m venv /opt/memoryportal

COPY . .
RUN /opt/memoryportal/bin/pip install --constraint constraints.txt .

FROM python:3.11-slim
RUN useradd --system --uid 10001 --no-log-init --home-dir /data portal \
    && install --directory --owner portal --mode 0700 /data /models
COPY --from=build /opt/memoryportal /opt/memoryportal
ENV PATH=/opt/memoryportal/bin:$PATH MEMORYPORTAL_DATA_DIR=/data HF_HOME=/models PYTHONUNBUFFERED=1
USER portal
WORKDIR /data
VOLUME ["/data", "/models"]
EXPOSE 8000
ENTRYPOINT ["memoryportal"]
CMD ["serve", "--host", "0.0.0.0"]
