package main

type gameCommands struct{}
