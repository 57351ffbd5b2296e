// Hello is the program that the size of the example is measured from.
package main

import "fmt"

func main() { fmt.Println("hello") }
