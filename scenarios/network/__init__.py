"""Any graph, from two tables: fail parts of it, measure the harm, and change it in Cypher."""
