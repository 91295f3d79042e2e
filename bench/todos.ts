/** The job that several suites give to TodoMVC. */
export const TODOS = ['Buy milk', 'Walk the dog', 'Write the report', 'Call Grace', 'Water the plants'];
/** Gives `n5` when all are there. */
export const COUNT_TODOS = '"n" + document.querySelectorAll("#todo-list li").length';
