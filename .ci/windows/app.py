from processor.cli.double_click import main

main()
