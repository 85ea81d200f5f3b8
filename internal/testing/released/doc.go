// Package released holds what a release has promised: exported Go names, inputs, outputs, flags, and
// the names that are stored on GitHub. It has only tests. Add to them when something new is released;
// if one fails, the product is wrong. The frozen status comments and seals are beside their readers.
package released
