// Package clustertest implements distributed.Cluster with goroutines, for tests.
package clustertest

import (
	"fmt"
	"slices"

	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/parallel"
	"github.com/percept/percept/internal/statecodec"
)

// Run calls work concurrently for each of rankCount ranks, and waits for all calls.
func Run(rankCount int, work func(distributed.Cluster)) {
	channels := make([][]chan []byte, rankCount)
	for sender := range channels {
		for range rankCount {
			channels[sender] = append(channels[sender], make(chan []byte, 2))
		}
	}
	parallel.ForEachWorker(rankCount, func(rank int) { work(channelCluster{rank: rank, channels: channels}) })
}

type channelCluster struct {
	rank     int
	channels [][]chan []byte // indexed by sender, then by receiver
}

func (c channelCluster) Rank() int { return c.rank }
func (c channelCluster) Size() int { return len(c.channels) }

func (c channelCluster) Gather(localData []byte) (messages [][]byte) {
	for _, channel := range c.channels[c.rank] {
		channel <- slices.Clone(localData)
	}
	for _, senderChannels := range c.channels {
		messages = append(messages, <-senderChannels[c.rank])
	}
	return messages
}

func (c channelCluster) Sum(values []float32) {
	messages := c.Gather(statecodec.AsBytes(values))
	rankValues := make([]float32, len(values))
	clear(values)
	for rank, message := range messages {
		if expected := 4 * len(values); len(message) != expected {
			panic(fmt.Sprintf("mismatched collective calls: rank %d sent %d bytes, expected %d", rank, len(message), expected))
		}
		copy(statecodec.AsBytes(rankValues), message)
		for i, value := range rankValues {
			values[i] += value
		}
	}
}
