"""Claude Code's providers, and the settings that route a request to each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Provider:
    title: str
    name: str
    switch: str
    address: str  # the variable that replaces its usual address
    details: str = ""  # the variables that say whose account it is, and where
    carried: str = ""  # a pattern of the other variables that route a request to it
    refused: str = ""  # a pattern of the settings that it needs, and that can run a program or hide the place

    def is_routed_by(self, name: str) -> bool:
        return name in (self.address, *self.details.split()) or bool(re.fullmatch(self.carried, name))


_AWS_CARRIED = (
    "AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|SESSION_TOKEN|BEARER_TOKEN_BEDROCK|DEFAULT_REGION|CA_BUNDLE)"
    "|ANTHROPIC_(BEDROCK_(REGION_PREFIX|SERVICE_TIER)|AWS_API_KEY|SMALL_FAST_MODEL_AWS_REGION)"
)
_AWS_REFUSED = (
    r"awsAuthRefresh|awsCredentialExport|AWS_(\w+_FILE|ROLE_ARN|CONTAINER_\w+|ENDPOINT_URL\w*)"
    r"|AWS_EC2_METADATA_SERVICE_ENDPOINT"
)
_GOOGLE_CARRIED = r"VERTEX_REGION_\w+|GCLOUD_PROJECT|GOOGLE_CLOUD_QUOTA_PROJECT"
_GOOGLE_REFUSED = r"gcpAuthRefresh|(?i:GOOGLE_APPLICATION_CREDENTIALS)|CLOUDSDK_CONFIG|GCE_METADATA_\w+"

ANTHROPIC = Provider("Anthropic", "anthropic", switch="", address="ANTHROPIC_BASE_URL")
# Of these, the client takes the first that is switched on.
_RANKED = (
    Provider(
        "Amazon Bedrock",
        "bedrock",
        switch="CLAUDE_CODE_USE_BEDROCK",
        address="ANTHROPIC_BEDROCK_BASE_URL",
        details="AWS_PROFILE AWS_REGION",
        carried=_AWS_CARRIED,
        refused=_AWS_REFUSED,
    ),
    Provider(
        "Microsoft Foundry",
        "foundry",
        switch="CLAUDE_CODE_USE_FOUNDRY",
        address="ANTHROPIC_FOUNDRY_BASE_URL",
        details="ANTHROPIC_FOUNDRY_RESOURCE",
        carried="ANTHROPIC_FOUNDRY_(API_KEY|AUTH_TOKEN)|AZURE_(TENANT_ID|CLIENT_ID|CLIENT_SECRET)",
        refused=r"AZURE_(AUTHORITY_HOST|CONFIG_DIR|\w+_FILE|\w+_PATH)",
    ),
    Provider(
        "Google Vertex AI",
        "vertex",
        switch="CLAUDE_CODE_USE_VERTEX",
        address="ANTHROPIC_VERTEX_BASE_URL",
        details="ANTHROPIC_VERTEX_PROJECT_ID GOOGLE_CLOUD_PROJECT CLOUD_ML_REGION",
        carried=_GOOGLE_CARRIED,
        refused=_GOOGLE_REFUSED,
    ),
)
# These may be used beside one of those, so each that is switched on is named.
_UNRANKED = (
    Provider(
        "Amazon Bedrock Mantle",
        "mantle",
        switch="CLAUDE_CODE_USE_MANTLE",
        address="ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
        details="AWS_PROFILE AWS_REGION",
        carried=_AWS_CARRIED,
        refused=_AWS_REFUSED,
    ),
    Provider(
        "Claude Platform on AWS",
        "anthropic-aws",
        switch="CLAUDE_CODE_USE_ANTHROPIC_AWS",
        address="ANTHROPIC_AWS_BASE_URL",
        details="ANTHROPIC_AWS_WORKSPACE_ID AWS_PROFILE AWS_REGION",
        carried=_AWS_CARRIED,
        refused=_AWS_REFUSED,
    ),
    Provider(
        "Claude Platform on Google Cloud",
        "anthropic-google-cloud",
        switch="CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD",
        address="ANTHROPIC_GOOGLE_CLOUD_BASE_URL",
        details="ANTHROPIC_GOOGLE_CLOUD_PROJECT ANTHROPIC_GOOGLE_CLOUD_WORKSPACE_ID",
        carried=f"{_GOOGLE_CARRIED}|GOOGLE_CLOUD_PROJECT|ANTHROPIC_GOOGLE_CLOUD_LOCATION",
        refused=_GOOGLE_REFUSED,
    ),
)
SWITCHES = tuple(provider.switch for provider in (*_RANKED, *_UNRANKED))


def is_on(value: str) -> bool:
    return value.strip().lower() in ("1", "true", "yes", "on")


def chosen_providers(variables: Mapping[str, str]) -> list[Provider]:
    ranked = [provider for provider in _RANKED if is_on(variables.get(provider.switch, ""))]
    unranked = [provider for provider in _UNRANKED if is_on(variables.get(provider.switch, ""))]
    return ranked[:1] + unranked or [ANTHROPIC]
