import argparse


def main() -> int:
    parser = argparse.ArgumentParser(prog="memoryctl", description="The client of Memory Portal.")
    parser.parse_args()
    parser.print_help()
    return 0
