package train

// A Result is the output of Run.
type Result struct {
	Stop          Stop
	History       []Epoch
	BestEpoch     int  // the epoch whose weights the learner holds
	CycleDetected bool // the weights repeated those of an earlier epoch
}

// An Epoch holds the mean losses of one epoch.
type Epoch struct {
	Number         int // starts at 1
	Loss           float64
	ValidationLoss float64 // NaN without validation rows
}

// A Stop is the reason that training ended.
type Stop string

// The stop reasons.
const (
	Converged   Stop = "converged"
	EpochLimit  Stop = "epoch-limit"
	EarlyStop   Stop = "early-stop"
	TimeLimit   Stop = "time-limit"
	Interrupted Stop = "interrupted"
)
