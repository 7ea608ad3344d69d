from _foodtrack_command import main

main()
