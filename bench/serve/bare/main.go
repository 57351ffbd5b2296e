// Bare is the yardstick for percept serve: a net/http handler that returns fixed JSON.
package main

import (
	"fmt"
	"log"
	"net"
	"net/http"
)

var answer = []byte(`{"predictions":[{"prediction":"Yes","probabilities":{"No":0.3,"Yes":0.7},"warnings":[]}]}` + "\n")

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Serving fixed JSON at http://%s\n", listener.Addr())
	log.Fatal(http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(answer)
	})))
}
