import 'zone.js';
import '@angular/compiler';
import { Component, provideZoneChangeDetection } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';

// Nothing here tells Angular of a change: zone.js must see each timer, promise and listener end.
class TodoList {
  items = ['milk'];
  status = 'idle';
  shown = '';

  add(field) {
    const text = field.value;
    this.status = 'saving';
    field.value = '';
    setTimeout(() => Promise.resolve(text).then((saved) => {
      this.items.push(saved);
      this.status = 'saved';
    }), 30);
  }

  ngAfterViewChecked() {
    const shown = document.body.innerText.replace(/\s+/g, ' ');
    if (shown !== this.shown) console.log(Zone.current.name, (this.shown = shown));
  }

  finish() {
    console.log('done');
  }
}
Component({
  selector: 'todo-list',
  template: `<input #field (keydown.enter)="add(field)"><p [class]="status">{{ status }}</p>
    <ul>@for (item of items; track item) { <li>{{ item }}</li> }</ul><button (click)="finish()">Finish</button>`,
  styles: '.saved { text-transform: uppercase }',
})(TodoList);
bootstrapApplication(TodoList, { providers: [provideZoneChangeDetection()] });
