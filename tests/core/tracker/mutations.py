"""Changes to one field of the stand-in's replies, for `EspnStandIn.rewrite`."""


def removed(holder, key):
    del holder[key]


def renamed(holder, key):
    holder[f"{key}V2"] = holder.pop(key)


def set_to(value):
    return lambda holder, key: holder.update({key: value})


def boxed(holder, key):
    holder[key] = [holder[key]] if isinstance(holder[key], dict) else {"value": holder[key]}


def flipped(holder, key):
    """A number or a truth becomes text, and anything else a number."""
    value = holder[key]
    holder[key] = (
        str(value).lower() if isinstance(value, int | float) else int(value) if str(value).isdigit() else 7
    )


def holders(value, path):
    """Each object that has the path's last key."""
    key, _, rest = path.partition(".")
    name = key.removesuffix("[]")
    if isinstance(value, dict) and name in value:
        if not rest:
            yield value, name
            return
        for each in value[name] if key.endswith("[]") else [value[name]]:
            yield from holders(each, rest)


def changing(path, change):
    def rewrite(what, body):
        for holder, key in list(holders(body, path)):
            change(holder, key)

    return rewrite
