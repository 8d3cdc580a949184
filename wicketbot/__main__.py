"""Where the `wicketbot` command starts. It imports nothing until Ctrl-C can be caught."""

INTERRUPTED = 130  # a shell's status for a command that Ctrl-C ended


def main() -> None:
    try:
        from wicketbot import cli

        cli.main()
    except KeyboardInterrupt:
        raise SystemExit(INTERRUPTED) from None


if __name__ == "__main__":
    main()
