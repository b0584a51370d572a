from treecourse.cli import main

main()
