package main

type puzzleCommands struct{}
