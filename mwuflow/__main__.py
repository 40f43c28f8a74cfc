from mwuflow.cli import main

main()
