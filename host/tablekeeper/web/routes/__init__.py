"""One module a topic.

A module's `router` is for the table's own screen. Only what is on its `open_router` is served to others.
"""

# By the first word of a path, not counting /page: the modules that serve it. Each is loaded when it is
# first asked for, since building them all takes seconds on a Pi, and most evenings use few.
MODULES = {
    "": ("table",),
    "stream": ("table",),
    "api": ("api",),
    "openapi.json": ("api",),
    "tables": ("lobby",),
    "stage": ("stage",),
    "new": ("start",),
    "start": ("start",),
    "enter": ("touches",),
    "choose": ("touches",),
    "fix": ("touches",),
    "preview": ("touches",),
    "draw": ("chance",),
    "join": ("phones",),
    "pair": ("phones",),
    "seats": ("phones",),
    "phones": ("phones",),
    "virtual": ("virtual",),
    "camera": ("camera", "phone_camera"),
    "room": ("room",),
    "lights": ("lights",),
    "setup": ("setup", "seat_setup"),
    "reader": ("phone_reader",),
    "jig": ("jig",),
    "clock": ("clock",),
    "tags": ("tags", "tags_enrolment", "touches"),
    "editions": ("editions",),
    "history": ("history", "history_files", "history_players", "history_reports"),
    "learn": ("learn",),
}


def modules_for(path: str) -> tuple[str, ...]:
    return MODULES.get(path.removeprefix("/page/").removeprefix("/").partition("/")[0], ())
