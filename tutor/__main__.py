from tutor.terminal.cli import main

main()
