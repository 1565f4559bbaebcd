"""Small simulated worlds, in which the fakes act and the chapters measure them.

By chapter: 7 and 9 `research`, 8 `oncall`, 10 and 11 `support`, 12 `channels`, 13 `tryout`, 14
`desk`, 15 `market`, 17 `candidates`, 18 `library`. Chapter 16 reads real runs.
"""
