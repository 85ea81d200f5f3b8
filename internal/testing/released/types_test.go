package released

// These do nothing. A call to one compiles only if its argument has the type that the call names.

func is[T any](T)                 {}
func isComparable[T comparable]() {}
func isString[T ~string]()        {}
func isInt[T ~int]()              {}
