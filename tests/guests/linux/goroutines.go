// A runtime without glibc: its own threads, signals, epoll and large reservations.
package main

import (
	"bufio"
	"fmt"
	"os"
	"time"
)

func main() {
	reader, writer, _ := os.Pipe()
	go func() {
		for i := 1; i <= 3; i++ {
			time.Sleep(time.Millisecond)
			fmt.Fprintln(writer, i*i)
		}
		writer.Close()
	}()
	for lines := bufio.NewScanner(reader); lines.Scan(); {
		fmt.Println("read", lines.Text())
	}
	defer func() { fmt.Println("recovered:", recover()) }()
	var nothing *int
	*nothing = 1
}
