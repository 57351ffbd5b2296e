package distributed

import "context"

// A Group is a Cluster whose ranks are canceled together.
type Group struct {
	Cluster
	localContext context.Context
	cancelLocal  context.CancelFunc
	cancelShared context.CancelFunc
}

// Join returns a Group, and a shared context that is canceled at the same point on every rank: in the first AllReduce after
// ctx is canceled on any rank. Ranks that each checked their own ctx would make different collective calls, and deadlock.
func Join(ctx context.Context, cluster Cluster) (*Group, context.Context) {
	localContext, cancelLocal := context.WithCancel(ctx)
	sharedContext, cancelShared := context.WithCancel(context.WithoutCancel(ctx))
	group := &Group{Cluster: cluster, localContext: localContext, cancelLocal: cancelLocal, cancelShared: cancelShared}
	return group, sharedContext
}

// LocalContext returns the context for work that makes no collective calls.
func (g *Group) LocalContext() context.Context { return g.localContext }

// RequestStop cancels the local context, so that the next AllReduce cancels the shared one.
// It also releases the resources of g.
func (g *Group) RequestStop() { g.cancelLocal() }

// AllReduce replaces each value with its sum over all ranks, in float32 precision.
func (g *Group) AllReduce(values ...*float64) {
	stopFlagIndex := len(values)
	buffer := make([]float32, len(values)+1)
	for i, value := range values {
		buffer[i] = float32(*value)
	}
	if g.localContext.Err() != nil {
		buffer[stopFlagIndex] = 1
	}
	g.Sum(buffer)
	for i, value := range values {
		*value = float64(buffer[i])
	}
	if buffer[stopFlagIndex] > 0 {
		g.cancelShared()
	}
}

// AllTrue reports whether condition is true on every rank. A nil Group is a single rank.
func (g *Group) AllTrue(condition bool) bool {
	if g == nil {
		return condition
	}
	var falseCount float64
	if !condition {
		falseCount = 1
	}
	g.AllReduce(&falseCount)
	return falseCount == 0
}
