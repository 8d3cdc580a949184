# The cluster's tests and benchmark, on real Kafka and Flink. PyFlink holds numpy back, so they have their own environment.

CLUSTER := .venv-cluster
# PyFlink runs on no later Python.
CLUSTER_PYTHON ?= $(shell for each in $(PYTHON) python3.12 python3.11; do \
	$$each -c 'import sys; sys.exit(sys.version_info[:2] not in ((3, 11), (3, 12)))' 2>/dev/null && echo $$each && exit; done)
# Flink's Python workers listen on every interface, so all of it runs where there is only loopback.
ISOLATED := unshare --net $(if $(filter 0,$(shell id -u)),,--map-root-user) sh -c 'ip link set lo up && exec "$$@"' isolated

.PHONY: test-cluster bench-cluster cluster-tools

test-cluster: $(CLUSTER)/installed $(CLUSTER)/jars/copied | cluster-tools
	$(ISOLATED) $(CLUSTER)/bin/pytest tests/cluster --durations 5 $(ARGS)

bench-cluster: $(CLUSTER)/installed $(CLUSTER)/jars/copied | cluster-tools
	$(ISOLATED) $(CLUSTER)/bin/python -m benchmarks.cluster $(ARGS)

cluster-tools:
	@missing=; \
	for each in java:default-jre-headless mvn:maven ip:iproute2 unshare:util-linux; do \
		command -v $${each%:*} >/dev/null || missing="$$missing $${each#*:}"; \
	done; \
	if [ -z "$$missing" ]; then exit 0; fi; \
	if [ "$$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then \
		echo "The cluster's tests need Linux, Java 17 or later, and these packages:$$missing" >&2; exit 1; \
	fi; \
	apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $$missing

$(CLUSTER)/installed: pyproject.toml cluster/constraints.txt
	@echo "Installing wicketbot and PyFlink into $(CLUSTER), which takes three minutes the first time"
	@$(or $(CLUSTER_PYTHON),$(error PyFlink needs Python 3.11 or 3.12: set CLUSTER_PYTHON to one)) -m venv $(CLUSTER)
	@$(CLUSTER)/bin/python -m pip install --quiet --disable-pip-version-check --constraint cluster/constraints.txt \
		--editable '.[flink]' pytest pytest-asyncio jsonschema
	@touch $@

$(CLUSTER)/jars/copied: cluster/pom.xml | cluster-tools
	@echo "Fetching Kafka and Flink's connector for it"
	@rm -rf $(@D)
	@for each in broker connector; do \
		mvn --quiet --batch-mode --file $< --activate-profiles $$each dependency:copy-dependencies \
			-DoutputDirectory="$(CURDIR)/$(@D)/$$each" || exit 1; \
	done
	@touch $@
