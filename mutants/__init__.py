"""`make mutants`: how many small faults in the rules and deck code do the checks catch?"""
