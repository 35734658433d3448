"""The bodies in /openapi.json. Describing every game's events is slow, so it waits until it is asked for."""

from typing import Any

from tablekeeper.games import all_games
from tablekeeper.records import parsing


def with_bodies(description: dict[str, Any]) -> dict[str, Any]:
    paths = description["paths"]
    paths["/api/matches"]["post"] |= _body(parsing.HeaderFields.model_json_schema())
    paths["/api/matches/{match_id}/events"]["post"] |= _body(_event_schema())
    return description


def _body(schema: dict[str, Any]) -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": schema}}}}


def _event_schema() -> dict[str, Any]:
    models = {model: None for game in all_games().values() for model in parsing.event_models(game).values()}
    schemas = [model.model_json_schema() for model in models]
    for schema in schemas:
        schema["properties"]["after"] = {"type": "integer", "description": "Refuse unless this is `seq`."}
        schema["required"] = ["do", *schema.get("required", ())]
    return {"anyOf": schemas}
