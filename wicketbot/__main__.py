from wicketbot.cli import main

main()
