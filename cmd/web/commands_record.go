package main

type recordCommands struct{}
