package tune

import (
	"context"
	"errors"

	"github.com/percept/percept"
	"github.com/percept/percept/internal/distributed"
	"github.com/percept/percept/internal/parallel"
)

// A fitOutcome is the outcome of one fit. It is empty if the context ended first.
type fitOutcome struct {
	Fold
	Diverged divergence
}

// A divergence is the text of a percept.ErrDiverged, which can pass between ranks.
type divergence string

func (d divergence) Error() string { return string(d) }
func (d divergence) Unwrap() error { return percept.ErrDiverged }

// forEachFit runs count fits, in parallel and distributed over the ranks. It reports whether ctx has ended on any.
func (s *validator) forEachFit(
	ctx context.Context, count int, done func(), fit func(i, threads int) (Fold, error),
) (all []fitOutcome, ended bool, err error) {
	rank, size := 0, 1
	if s.cluster != nil {
		rank, size = s.cluster.Rank(), s.cluster.Size()
	}
	own, all := distributed.StridedIndices(rank, count, size), make([]fitOutcome, count)
	err = parallel.For(len(own), parallel.ResolveThreadCount(s.options.Threads), func(i, threads int) (err error) {
		a := &all[own[i]]
		a.Fold, err = fit(own[i], threads)
		for range min(size, count-own[i]) { // the other ranks have come about as far
			done()
		}
		if errors.Is(err, percept.ErrDiverged) {
			a.Diverged = divergence(err.Error())
		} else if ctx.Err() == nil {
			return err
		}
		return nil
	})
	if err = distributed.AgreeOnError(s.cluster, err); err != nil || s.cluster == nil {
		return all, ctx.Err() != nil, err
	}
	for rank, theirs := range distributed.AllGather(s.cluster, all) {
		for _, i := range distributed.StridedIndices(rank, count, size) {
			all[i] = theirs[i]
		}
	}
	return all, distributed.AgreeOnError(s.cluster, ctx.Err()) != nil, nil
}
