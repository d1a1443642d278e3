package main

type queueCommands struct{}
