"""The fleet model in other tools, to measure skyrelay against."""
